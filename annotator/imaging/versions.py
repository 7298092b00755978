"""Numbers to raise when a release treats files differently. Libraries then catch up alone."""

# Raise it whenever the pixels of a thumbnail or preview change. Both are made again, browsers
# fetch them anew, and so do all features, which are computed from the thumbnail.
THUMBNAIL_VERSION = 1
# Raise it whenever converted video changes, so that old and new segments are never joined.
CONVERSION_VERSION = 1
# Raise it when more files can be read. Those that were skipped or failed get another look.
READER_VERSION = 3
