"""Who may use each address, by its name. A method that is not listed is refused to everyone."""

PUBLIC, ACCOUNT, VIEWER, EDITOR, ADMINISTRATOR, SERVER = range(6)
# Only the person whose token, change or picture it is.
AUTHOR = 6

TABLE = {
    PUBLIC: {
        "GET": """
            sign_in join shared shared_photo shared_thumbnail shared_preview shared_download
            shared_zip shared_slide
            shared_segment api_schema
        """,
        "POST": "sign_in sign_out join",
    },
    ACCOUNT: {
        "GET": """
            account new_token libraries api_list_towns
            api_docs api_get_account api_list_tokens api_list_libraries api_list_methods
        """,
        "POST": "account new_token delete_own_account",
        "DELETE": "api_get_account",
    },
    VIEWER: {
        "GET": """
            timeline slide on_this_day favourites ratings folders search related complete status
            grid_outline grid_stretch grid_ids photo thumbnail preview original nearest
            similar similar_to_picture albums album search_cover keywords keyword why export
            api_get_library api_get_progress api_list_photos api_list_months api_list_folders
            api_get_photo api_get_thumbnail api_get_preview api_get_original api_similar_to_photo
            api_explain api_list_keywords api_complete_keyword api_related_keywords
            api_get_keyword api_get_standing api_list_albums api_get_album api_list_searches
            video_segment api_get_video compare full_size
            api_export_json api_export_csv
            keyword_list download_keyword_list api_export_vocabulary api_get_holding
            api_list_unlisted
            map map_markers map_labels towns api_map_photos
            people person face_group portrait similar_faces api_list_people api_list_person_faces
            api_get_face_state api_list_face_groups api_list_group_faces api_get_portrait
            api_similar_to_face
        """,
        "POST": """
            similar_to_picture download_photos grid_absent
            api_similar_to_picture api_annotate_picture api_zip_photos
            export_selection api_export_json api_export_csv api_zip_copies api_export_agency_csv
        """,
    },
    EDITOR: {
        "GET": """
            upload upload_outcomes hidden trash duplicates identical teach review share_album
            shoot review_first api_get_shoot_step
            shared_links api_list_all_links
            api_get_upload api_get_review api_list_links api_list_copies api_list_identical
            name_offers api_list_name_offers history api_list_changes api_empty_trash
            imports api_list_imports
        """,
        "POST": """
            upload change_photos keyword_choices album_choices settle_copies
            create_album rename_album delete_album share_album unshare save_search delete_search
            edit_search sort_album move_in_album api_move_in_album
            shoot api_get_shoot_step
            teach review arrange_keyword api_place_photos
            api_list_photos api_tag_photos api_untag_photos api_answer_photos api_edit_photos
            api_turn_photos api_date_photos
            selection_details api_flag_photos api_describe_photos api_copy_keywords
            upload_keyword_list change_keyword_list api_export_vocabulary api_add_to_vocabulary
            api_trash_photos api_restore_photos api_list_keywords api_teach_keyword
            api_nest_keyword api_merge_keyword api_add_synonym api_get_review api_list_albums
            api_add_to_album api_remove_from_album api_list_links api_list_searches
            api_settle_copies change_faces api_list_name_offers api_name_faces api_deny_faces
            api_split_faces api_merge_faces api_ignore_faces api_draw_face
            imports api_upload_import
        """,
        "PUT": "api_mark_keyword api_set_album_cover api_sort_album",
        "PATCH": "api_get_photo api_get_keyword api_get_album api_edit_search",
        "DELETE": """
            api_get_keyword api_remove_synonym api_get_album api_revoke_link api_edit_search
            api_get_upload
        """,
    },
    ADMINISTRATOR: {
        "GET": """
            delete_library members library_settings jobs models version codebook cluster blob
            api_list_members api_list_invitations api_list_versions api_score_keywords
            api_list_clusters api_list_jobs api_get_job api_list_problem_files
            api_list_failed_photos
        """,
        "POST": """
            members change_member withdraw library_settings steer_queue steer_job models
            activate_version empty_trash delete_library
            api_list_invitations api_list_versions api_activate_version api_cancel_job
            api_retry_job api_retry_failures hold_to_keyword_list
        """,
        "PUT": "api_get_holding api_set_role api_get_face_state",
        "PATCH": "api_get_library",
        "DELETE": "api_set_role api_withdraw_invitation api_empty_trash api_get_library",
    },
    SERVER: {
        "GET": "sources choose_source add_source api_list_sources admin accounts api_list_accounts",
        "POST": """
            libraries add_source change_source export delete_account api_trash_left_out
            api_list_imports
            api_list_libraries api_list_sources api_estimate_source api_scan_source api_export_xmp
            api_write_copies
        """,
        "PUT": "api_set_excludes",
        "DELETE": "api_set_excludes api_delete_account",
    },
    AUTHOR: {
        "GET": "query_picture import api_get_import",
        "POST": "undo delete_token api_undo import api_apply_import",
        "PUT": "api_get_import",
        "DELETE": "api_revoke_token api_get_import",
    },
}

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
# The first only redirects, and the second only says that there is no such address.
NEEDS = {"home": dict.fromkeys(METHODS, ACCOUNT), "api_unknown": {}}
for level, by_method in TABLE.items():
    for method, names in by_method.items():
        for name in names.split():
            NEEDS.setdefault(name, {})[method] = level
            if method == "GET":
                NEEDS[name]["HEAD"] = level
