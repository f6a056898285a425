sources += files('advice.c', 'grade.c', 'policy.c')
generated += custom_target(
  input: 'default.policy',
  output: 'default_policy.c',
  command: [embed, 'text', '@OUTPUT@', 'default_policy', '@INPUT@'],
)
