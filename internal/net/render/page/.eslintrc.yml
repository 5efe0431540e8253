root: true
extends: eslint:recommended
env: {browser: true, es6: true}
parserOptions: {ecmaVersion: 2019}
rules:
  # The files share one scope.
  no-undef: off
  no-unused-vars: [error, {vars: local}]
  no-control-regex: off
  # One step runs at a time.
  require-atomic-updates: off
  curly: error
  eqeqeq: error
  indent: [error, 2]
  max-len: [error, 100]
  no-var: error
  quotes: [error, double, {allowTemplateLiterals: true}]
  semi: error
