"""What each document says, in no particular format."""
