"""ContrastTM: topics from telling documents' halves apart."""
