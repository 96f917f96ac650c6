{# A worked solution's parts, for any document that shows one. They take the classes of `views.solution`. #}
{% from "question.typ" import statement %}

{# Every cell is maths, and a matrix takes half as long to set as a table. #}
{% macro table(table) -%}
align(center, block(breakable: false, stroke: (y: 0.8pt), inset: (y: 0.42em), math.equation(block: true,
  math.mat(delim: none, row-gap: 0.7em, column-gap: 1.6em, augment: (hline: 1, stroke: 0.4pt),
{% for row in (table.head,) + table.rows %}
  ({% for cell in row %}{{ cell|maths }},{% endfor %}),
{% endfor %}
))))
{%- endmacro %}

{% macro step(step, language) %}
{% set say = phrases("sheet", language) %}
{% if step.part %}
#heading(level: 2, {{ step.part|inline }})
{% endif %}
#labelled({{ step.label }}, above: 1.2em)[
{% if step.label or not step.explain %}
#{{ step.ask|prose }}
{% endif %}
{% if step.hint %}
#block(above: 0.7em, aside[#emph({{ say["hint"] }}) #{{ step.hint|inline }}])
{% endif %}
{% if step.explain %}
#block(above: 0.9em, width: 100%, {{ step.explain|prose }})
{% endif %}
{% if step.table %}
{# Measuring takes time, so only a table with much in it is measured. #}
{% set wide = step.table.head|length > 7 or step.table.rows|map("join")|map("length")|max > 90 %}
#{% if wide %}shrunk{% endif %}({{ table(step.table) }})
{% endif %}
{% if step.line %}
#working({{ step.line|working }})
{% endif %}
{% if step.choice %}
#block(above: 0.8em, strong({{ say["solution"]["answer"] ~ " " ~ step.choice.letter }}) + h(0.5em){% if step.line|length < 2 %} + {{ step.choice.text|inline }}{% endif %})
{% endif %}
]
{% endmacro %}

{% macro figure(plot, language) %}
{% set say = phrases("sheet", language)["solution"] %}
#align(center, block(breakable: false, above: 1.4em, grid(
  columns: (9.5cm, auto),
  column-gutter: 0.5em,
  align: horizon + left,
  image(bytes({{ svg("drawing", plot, say["figure"]) }}), width: 100%),
  text(size: 9.5pt, grid(
    columns: 2,
    gutter: 0.8em,
{% for curve in plot.curves %}
    image(bytes({{ svg("swatch", loop.index0) }})), {{ curve.legend|inline }},
{% endfor %}
{% if plot.residuals %}
    image(bytes({{ svg("swatch", none) }})), {{ say["residuals"] }},
{% endif %}
  )),
)))
{% endmacro %}

{# The working alone, for a document that has already stated the question. #}
{% macro working(worked) %}
{% set language = worked.question.language %}
{% set say = phrases("sheet", language)["solution"] %}
#{{ worked.planted|prose }}
{% for each in worked.steps %}
{{ step(each, language) }}
{% endfor %}
{% if worked.figure %}
{{ figure(worked.figure, language) }}
{% endif %}
{% if worked.lesson %}
#panel[#heading(level: 2, {{ say["lesson"] }}) #{{ worked.lesson|prose }}]
{% endif %}
{% if worked.checks %}
#heading(level: 2, {{ say["checks"] }})
#list({% for check in worked.checks %}{{ check|inline }}, {% endfor %})
{% endif %}
{% endmacro %}

{% macro solution(worked) %}
{{ statement(worked.question) }}
{{ working(worked) }}
{% endmacro %}
