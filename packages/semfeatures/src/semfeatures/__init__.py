"""From the DRSs of a document to its events, and to named features of its spans."""

from semfeatures.features import SemanticFeatures
from semfeatures.roles import ROLES, Event, Participant, events
from semfeatures.transformer import FeatureTransformer

__version__ = "0.2.0"

__all__ = ["ROLES", "Event", "FeatureTransformer", "Participant", "SemanticFeatures", "events"]
