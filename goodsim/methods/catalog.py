"""The methods that come with goodsim."""

from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.description import Description
from goodsim.methods.identity import IDENTITY
from goodsim.methods.lmnn import LMNN_EMBEDDED, LMNN_RAW

# Every comparison has these, and tests the first against each of the others.
PAPER_METHODS = (BILINEAR, IDENTITY, LMNN_RAW, LMNN_EMBEDDED)


def baseline_for(method: Description) -> Description:
    """What a run sets beside its method: the plain similarity, or beside that, K_A."""
    return BILINEAR if method is IDENTITY else IDENTITY


def rivals_for(method: Description) -> list[Description]:
    """The methods that Explore quotes beside its own."""
    return [rival for rival in (BILINEAR, IDENTITY, LMNN_RAW) if rival is not method]
