"""The Nearest neighbours panel: k-NN on two features, on more data and in more dimensions."""
