"""k-means, hierarchical clustering, and how good a clustering is."""
