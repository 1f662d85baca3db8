"""Learn from the codes that people have given to some documents."""
