"""From scores to a decision: costs, who is flagged, the baselines and the verdict."""
