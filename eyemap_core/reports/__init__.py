"""Results as PDF, spreadsheets and JSON."""
