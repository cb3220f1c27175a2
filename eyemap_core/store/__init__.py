"""The clinic's database, files, audit log and job queue."""
