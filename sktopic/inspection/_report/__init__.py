"""The report: what it finds, what it quotes, and the page that shows them."""
