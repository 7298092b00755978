from annotation_site.cli import main

main()
