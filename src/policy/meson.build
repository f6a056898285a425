sources += files('advice.c', 'grade.c', 'policy.c')
