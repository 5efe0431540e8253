root: true
extends: eslint:recommended
env: {browser: true, es6: true}
parserOptions: {ecmaVersion: 2019}
rules:
  # The files share one scope, so it is tsc that finds unknown names.
  no-undef: off
  no-unused-vars: [error, {vars: local}]
  curly: error
  eqeqeq: error
  indent: [error, 2]
  max-len: [error, 100]
  no-eval: error
  no-implied-eval: error
  no-new-func: error
  no-var: error
  prefer-const: error
  quotes: [error, double, {allowTemplateLiterals: true}]
  semi: error
  no-restricted-properties:
    - error
    - {property: innerHTML, message: Site text must stay text.}
    - {property: outerHTML, message: Site text must stay text.}
    - {property: insertAdjacentHTML, message: Site text must stay text.}
