"""What is inferred from scores: intervals, comparisons and calibration."""
