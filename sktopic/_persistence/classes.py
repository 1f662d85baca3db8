"""The classes and functions that a file can name. Nothing is imported by name.

Files hold these names and the attributes of these classes, so a change to either needs
a new format version, and a migration.
"""

from torch.nn import functional as F

import sktopic
from sktopic import _calibration, _word_ranking
from sktopic._corpus import analyzer, covariates, splitting, weighting
from sktopic._models import (
    atm,
    bat,
    combined_tm,
    contextual,
    etm,
    gsm,
    nqtm,
    tomcat,
    zero_shot_tm,
)
from sktopic._negative_sampling import corrupted, decoder, documents, encoder, words
from sktopic._nn import (
    adversarial,
    decoders,
    encoders,
    layers,
    ntm,
    priors,
    scholar,
    topic_vec,
    vae,
    vector_network,
)
from sktopic._training import adversarial_net, matching_net, net, objective


def _by_name(*classes: type) -> dict[str, type]:
    return {cls.__name__: cls for cls in classes}


ESTIMATORS = _by_name(*(getattr(sktopic, name) for name in sktopic._CLASS_MODULES))
RECORDS = _by_name(
    _calibration.Calibration,
    _word_ranking.Moments,
    analyzer.Analyzer,
    corrupted.CorruptedNegatives,
    covariates.Covariate,
    decoder.DecoderNegatives,
    decoder.LogitNegatives,
    documents.DocumentNegatives,
    encoder.EncoderNegatives,
    splitting.Splitter,
    weighting.Weighting,
    words.WordNegatives,
)
MODULES = _by_name(
    adversarial.Critic,
    adversarial.DocumentGenerator,
    adversarial.Perceptron,
    adversarial_net.Game,
    atm.ATMModule,
    bat.BATModule,
    combined_tm.CombinedLayer,
    contextual.Embeddings,
    decoders.MixtureDecoder,
    decoders.ProductDecoder,
    decoders.VectorDecoder,
    encoders.Encoder,
    etm.SharesLayer,
    gsm.GSMModule,
    gsm.MLPDecoder,
    layers.BatchNorm,
    layers.LabelHead,
    layers.Linear,
    nqtm.NQTMModule,
    ntm.NTMModule,
    objective.Objective,
    priors.NormalPrior,
    scholar.DeviationDecoder,
    scholar.MetadataLayer,
    scholar.ReweightedPenalty,
    scholar.SCHOLARModule,
    tomcat.ToMCATModule,
    topic_vec.TopicVecModule,
    vae.VAE,
    vector_network.VectorNetwork,
    zero_shot_tm.EmbeddingLayer,
)
NETS = _by_name(
    adversarial_net.AdversarialNet,
    matching_net.MatchingNet,
    matching_net.TopicVecNet,
    net.TopicNet,
)
ACTIVATIONS = {"relu": F.relu, "softplus": F.softplus}
