from annotator.models.accounts import ApiToken, Invitation, Membership, Role
from annotator.models.albums import Album, AlbumEntry, SavedSearch, ShareLink
from annotator.models.changes import Change, Receipt
from annotator.models.context import ContextCheck, KeywordContext
from annotator.models.deleted import EmptiedPicture, Leftover
from annotator.models.faces import Face, Person, Recognition
from annotator.models.features import Blobs, Features, IndexSnapshot
from annotator.models.files import File, Folder, Source
from annotator.models.imports import (
    HiddenFile,
    Import,
    ImportedAlbum,
    ImportedCatalogue,
    ImportedPhoto,
)
from annotator.models.keywords import Keyword, Statement
from annotator.models.libraries import Library
from annotator.models.photo_text import PhotoText
from annotator.models.photos import Photo
from annotator.models.predictions import Lesson, Prediction, StaleBlock
from annotator.models.scenes import Scene
from annotator.models.takeout import TakeoutAlbum, TakeoutMark
from annotator.models.uploads import SentFile, Sidecar, UploadName
from annotator.models.versions import Cluster, ClusterCodes, ModelVersion
from annotator.models.work import Job, PendingWork, Worker

__all__ = [
    "Album",
    "AlbumEntry",
    "ApiToken",
    "Blobs",
    "Change",
    "Cluster",
    "ClusterCodes",
    "ContextCheck",
    "EmptiedPicture",
    "Face",
    "Features",
    "File",
    "Folder",
    "HiddenFile",
    "Import",
    "ImportedAlbum",
    "ImportedCatalogue",
    "ImportedPhoto",
    "IndexSnapshot",
    "Invitation",
    "Job",
    "Keyword",
    "KeywordContext",
    "Leftover",
    "Lesson",
    "Library",
    "Membership",
    "ModelVersion",
    "PendingWork",
    "Person",
    "Photo",
    "PhotoText",
    "Prediction",
    "Receipt",
    "Recognition",
    "Role",
    "SavedSearch",
    "Scene",
    "SentFile",
    "ShareLink",
    "Sidecar",
    "Source",
    "StaleBlock",
    "Statement",
    "TakeoutAlbum",
    "TakeoutMark",
    "UploadName",
    "Worker",
]
