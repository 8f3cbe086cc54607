"""The study's answer in sentences, for the terminal and for the top of the page."""
