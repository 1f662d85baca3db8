"""Name the topics by the words and phrases of their documents."""
