"""What a column's cells mean: numbers, dates, categories and classes."""
