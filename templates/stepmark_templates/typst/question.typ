{# A sheet's parts, for any document that shows a question. They take the classes of `views.sheet`. #}

{# Sets up the pages of a student's document. #}
{% macro pages(header) %}
{% set say = phrases("sheet", header.language) %}
#show: paper.with(
  title: {{ header.title }},
  language: {{ header.language }},
  size: {{ header.paper }},
  foot: {{ (header.student, header.code)|join("\u2003") }},
  folio: ({% for words in say.page %}{{ words }},{% endfor %}),
)
{% endmacro %}

{% macro who(header) %}
{% set say = phrases("sheet", header.language) %}
#block(width: 100%, stroke: (top: 0.8pt, bottom: 0.4pt), inset: (y: 0.8em), {
  let field(name, value) = box(text(fill: faint, name) + h(0.6em) + value)
  let gap = [ #h(1fr) ]
  field({{ say.name }}, {% if header.name %}{{ header.name }}{% else %}box(width: 13em, height: 1.5em, stroke: (bottom: 0.4pt)){% endif %})
  gap + field({{ say.student }}, {{ header.student }})
{% if header.version %}
  gap + field({{ say.version }}, strong({{ header.version }}))
{% endif %}
  gap + field({{ say.code }}, text(font: "DejaVu Sans Mono", size: 0.9em, {{ header.code }}))
})
{% endmacro %}

{# The heading, and all that comes before the blanks. #}
{% macro statement(question) %}
{% set say = phrases("sheet", question.language) %}
#block(above: 1.9em, below: 1em, sticky: true, grid(
  columns: (1fr, auto),
  column-gutter: 1em,
  align: bottom,
  heading({{ say.question.format(number=question.number) }} + h(1em) + {{ question.title|inline }}),
  aside({{ say["mark" if question.marks == "1" else "marks"].format(marks=question.marks) }}),
))
#block(sticky: true, width: 100%, below: 1.2em)[
#set par(justify: true)
#{{ question.statement|prose }}

{% if question.axes %}
#{{ question.axes }}

{% endif %}
{% if question.convention %}
#aside[#strong({{ say.convention }}) #{{ question.convention|inline }}]
{% endif %}
]
{% if question.lines %}
#block(sticky: true, {{ say.find_the_error }})
#block(fill: luma(244), inset: 10pt, width: 100%, {
{% for line in question.lines %}
  labelled({{ "(%d)"|format(loop.index) }}, above: 0.9em, aside({{ question.captions[loop.index0]|inline }}) + working({{ line|working }}, above: 0.6em))
{% endfor %}
})
{% endif %}
{% endmacro %}

{% macro blank(blank, language) %}
{% if blank.part %}
#heading(level: 2, {{ blank.part|inline }})
{% endif %}
#labelled({{ blank.label }}, inset: (x: 2.4em, bottom: 0.6em), above: 0.8em, stroke: (bottom: hairline))[
#place(right, dx: 2.4em, aside({{ "[%s]"|format(blank.marks) }}))
#{{ blank.ask|prose }}
{% if blank.note %}
#block(above: 0.7em, aside({{ blank.note|inline }}))
{% endif %}
{% if blank.hint %}
#block(above: 0.7em, aside[#emph({{ phrases("sheet", language)["hint"] }}) #{{ blank.hint|inline }}])
{% endif %}
{% if blank.options %}
#options({% for option in blank.options %}({{ option.letter }}, {{ option.text|inline }}), {% endfor %})
{% if blank.needs_working %}
#v(1cm)
{% else %}
#v(0.2em)
{% endif %}
{% else %}
#answer({{ blank.kind }}, {% if blank.symbol %}{{ ("\\displaystyle " ~ blank.symbol ~ " =")|maths }}{% else %}none{% endif %})
{% endif %}
]
{% endmacro %}

{% macro question(question) %}
{{ statement(question) }}
{% for each in question.blanks %}
{{ remembered(blank, each, question.language) }}
{% endfor %}
{% endmacro %}
