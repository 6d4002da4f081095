"""`lessonkit report`: from a class's export files to who has solved what."""
