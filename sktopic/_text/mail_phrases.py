"""The set phrases of letters and mail programs, as alternatives of a pattern.

They cover Chinese, Danish, Dutch, English, French, German, Italian, Japanese,
Norwegian, Polish, Portuguese, Russian, Spanish and Swedish.
"""

# The labels of a header.
FROM = "From|Von|De|Da|Van|Från|Fra|Od|От(?: кого)?|发件人|寄件者|差出人"
SENT = (
    "Sent|Gesendet|Envoyé|Enviad[oa](?: el| em)?|Inviato|Verzonden|Skickat|Sendt"
    "|Wysłano|Отправлено|发送时间|送信日時"
)
SUBJECT = (
    "Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Ämne|Emne|Temat|Тема"
    "|主题|主旨|件名"
)
OTHER_LABELS = (
    "To|Cc|CC|Bcc|Reply-To|Date|Importance|Attachments|An|Datum|À|A|Pour|Para|Fecha"
    "|Data|Aan|Till|Til|Dato|Do|Кому|Дата|收件人|抄送|日期|宛先|日付"
)

#: What stands between dashes above a quoted message.
ORIGINAL = (
    "original message|forwarded message|reply message|ursprüngliche nachricht"
    "|original-?nachricht|weitergeleitete nachricht|message d['’]origine"
    "|message (?:original|transféré)|mensaje (?:original|reenviado)"
    "|mensagem (?:original|encaminhada)|messaggio (?:originale|inoltrato)"
    "|(?:oorspronkelijk|doorgestuurd) bericht|ursprungligt meddelande"
    "|oprindelig meddelelse|opprinnelig melding|wiadomość oryginalna"
    "|(?:исходное|пересылаемое) сообщение|原始邮件|元のメッセージ"
    "|(?:please )?(?:reply|type your reply|write) above this line"
)
FORWARDED = (
    "Begin forwarded message|Anfang der weitergeleiteten Nachricht"
    "|Début du message (?:transféré|réexpédié)|Inicio del mensaje reenviado"
)
# "On Monday, Ann wrote:"
ON = "On|Am|Le|El|Em|Il|Op|Den|På|W dniu|Dnia|在"
WROTE = (
    "wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev"
    r"|napisał(?:a|\(a\))?|pisze|пишет|написал(?:а|\(а\))?|写道|書きました"
)

GREETING = (
    "hi|hello|hey|hiya|dear|greetings|good (?:morning|afternoon|evening|day)"
    "|to whom it may concern|hallo|guten (?:tag|morgen|abend)|sehr geehrte[rs]?"
    "|liebe[rs]?|moin|bonjour|bonsoir|salut|cher|chère|madame|monsieur|hola"
    "|buen[oa]s (?:días|tardes|noches)|estimad[oa]s?|querid[oa]s?|olá|oi|bom dia"
    "|boa (?:tarde|noite)|prezad[oa]s?|car[oa]|ciao|salve|buongiorno|buonasera|gentile"
    "|egregio|beste|geachte|hoi|goede(?:morgen|middag)|hej|hei|dzień dobry|witam"
    "|szanown[ya]|здравствуйте|добрый день|привет|уважаем(?:ый|ая|ые)|您好|你好"
)
#: Whom a greeting addresses, other than by name.
ADDRESSEE = (
    "there|all|again|everyone|team|support|customer|service|services|care|folks|guys"
    "|sirs?|madam|or|and|und|zusammen|à tous|équipe|madame|monsieur|a todos|equipo"
    "|señores|heer|mevrouw"
)
#: These close a letter wherever they stand.
FAREWELL = (
    "(?:with )?(?:(?:kind(?:est)?|best|warm(?:est)?|many) )?regards|best wishes"
    "|(?:many )?thanks (?:and|&) (?:best |kind )?regards"
    "|(?:yours )?(?:sincerely|faithfully)(?: yours)?|yours truly"
    "|(?:mit )?(?:freundliche|beste|viele|liebe|herzliche|schöne)n?"
    " gr(?:ü|ue)(?:ß|ss)en?"
    "|mfg|(?:bien )?cordialement|bien à vous|(?:sincères|meilleures) salutations"
    "|(?:un )?(?:cordial )?saludos?(?: cordiales)?|atentamente|atenciosamente"
    "|(?:com os melhores )?cumprimentos|(?:cordiali|distinti) saluti"
    "|(?:met )?vriendelijke groet(?:en)?|med (?:vänliga hälsningar|ve[n]+lig hilsen)"
    "|mvh|pozdrawiam|z poważaniem|с уважением|此致|敬具"
    "|(?:どうぞ)?(?:よろしく|宜しく)お願い(?:いた|致)?します"
)
#: These can also begin a sentence.
THANKS = (
    "(?:many )?thanks(?: again| a lot| in advance| so much)?|cheers|(?:all the )?best"
    "|thank you(?: again| very much| so much| in advance)?|yours|warmly|respectfully"
    "|take care|br|danke|vielen dank|gru(?:ß|ss)|grüße|lg|vg|merci(?: d['’]avance)?"
    "|(?:muchas )?gracias|obrigad[oa]|abraços?|grazie|saluti|groet(?:en|jes)?|bedankt"
    "|hälsningar|hilsen|спасибо|谢谢"
)
#: What a mail program adds.
FOOTER = (
    r"(?:Sent (?:from|via|with)|Envoyé (?:de|depuis|à partir de)|Enviado d(?:esde|[eo])"
    r"|Inviato da|Ver(?:zonden|stuurd) (?:vanaf|met)|Skickat från|Sendt fra"
    r"|Gesendet (?:von|mit)|Wysłane z|Отправлено (?:с|из))"
    r"(?: \p{Ll}{2,6})? (?:i?\p{Lu}|phone|mobile|smartphone|tablet)[\w'-]*+"
    r"(?: (?:i?[\p{Lu}\d][\w-]*+|for|on|pour|para|(?:smart)?phone|device)){0,6}+"
    r"|Von meinem [\w -]{1,40} gesendet|Get Outlook for \w++"
    r"|发自我的\w++|iPhoneから送信"
)
#: How a legal notice begins, and what it must go on to say.
NOTICE = (
    r"(?:CONFIDENTIALITY NOTICE|Confidentiality [Nn]otice|DISCLAIMER|Disclaimer)\W{1,4}"
    r"|(?:This|The (?:information|contents?) (?:contained )?(?:in|of) this|Diese|Ce|Cet"
    r"|Este|Esta|Questo|Questa|Dit|Deze) (?i:e-?mail|message|communication|nachricht"
    r"|courriel|mensaje|correo|mensagem|messaggio|bericht)"
)
CONFIDENTIAL = "onfiden|ertraulich|ertrouwelijk|iservat"
RECIPIENT = (
    "intended|recipient|addressee|privileged|attachments|adressat|empfänger|destinat"
    "|geadresseerde|geschützte"
)
