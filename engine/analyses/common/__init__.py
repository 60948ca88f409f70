"""What an analysis is, and the parts that several features share."""
