executable('audit_memory', 'audit_memory.c', include_directories: public_includes, link_with: libbrine)
