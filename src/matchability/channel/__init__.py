"""The corrupting channel: flip vertex pairs, then shuffle the vertices (Definitions 1 and 2)."""

from matchability.channel.rates import BlockRates
from matchability.channel.sampling import corrupt

__all__ = ["BlockRates", "corrupt"]
