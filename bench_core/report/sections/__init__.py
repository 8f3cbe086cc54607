"""The sections that every report has. Each is a function from a study to a `Section`, as a plugin's is."""
