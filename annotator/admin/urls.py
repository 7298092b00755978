from django.urls import path

from annotator import models
from annotator.admin import keywords, photos, versions
from annotator.admin.site import site

site.register(models.Library, photos.Libraries)
site.register(models.Photo, photos.Photos)
site.register(models.File, photos.Files)
site.register(models.Features, photos.FeatureRows)
site.register(models.Blobs, photos.BlobRows)
site.register(models.Keyword, keywords.Keywords)
site.register(models.Statement, keywords.Statements)
site.register(models.Prediction, keywords.Predictions)
site.register(models.ModelVersion, versions.Versions)
site.register(models.Cluster, versions.Clusters)
site.register(models.ClusterCodes, versions.Codes)

urlpatterns = [path("admin/", site.urls)]
