"""The original text of the documents, which is stored as edits to the tokens' spellings."""
