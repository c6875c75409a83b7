"""Costs are whole hundredths of a word error, so that sums are exact in any order."""

WHOLE = 100
OFF = -1


def highest_cer(threshold: float | None) -> int:
    """The dearest spelling cost that a CER threshold accepts, or OFF."""
    if threshold is None:
        return OFF
    return max(cost for cost in range(WHOLE) if cost / WHOLE <= threshold)


def lowest_cosine(threshold: float | None) -> int:
    """The lowest rounded cosine, in hundredths, that lies above a threshold; past WHOLE if none does."""
    above = (cosine for cosine in range(WHOLE + 1) if threshold is not None and cosine / WHOLE > threshold)
    return next(above, WHOLE + 1)
