sources += files(
  'block.c',
  'built_in.c',
  'code_table.c',
  'cursor.c',
  'identity.c',
  'ledger.c',
  'lines.c',
  'list.c',
  'mask_parse.c',
  'mask_spell.c',
  'personal.c',
  'pipe.c',
  'plan.c',
  'recipe.c',
  'rule_apply.c',
  'rule_parse.c',
  'seeds.c',
  'sieve.c',
  'spell.c',
  'variations.c',
  'walk.c',
  'wordlist.c',
)

foreach name : ['names', 'passwords', 'words']
  generated += custom_target(
    input: 'data' / name + '.txt',
    output: 'guess_@0@.c'.format(name),
    command: [embed, 'text', '@OUTPUT@', 'guess_' + name, '@INPUT@'],
  )
endforeach
