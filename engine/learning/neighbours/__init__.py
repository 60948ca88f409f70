"""k nearest neighbours, and how it fares with more data and more dimensions."""
