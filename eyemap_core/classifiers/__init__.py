"""What fitting and scoring share."""
