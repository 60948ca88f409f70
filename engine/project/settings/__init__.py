"""What a setting is, and the settings that several features share."""
