sources += files(
  'block.c',
  'built_in.c',
  'cursor.c',
  'identity.c',
  'lines.c',
  'list.c',
  'mask_parse.c',
  'mask_spell.c',
  'pipe.c',
  'plan.c',
  'recipe.c',
  'rule_apply.c',
  'rule_parse.c',
  'walk.c',
  'wordlist.c',
)

foreach name : ['passwords']
  generated += custom_target(
    input: 'data' / name + '.txt',
    output: 'guess_@0@.c'.format(name),
    command: [embed, 'text', '@OUTPUT@', 'guess_' + name, '@INPUT@'],
  )
endforeach
