"""The Clusters panel: k-means and hierarchical clustering."""
