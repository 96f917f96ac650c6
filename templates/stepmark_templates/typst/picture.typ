{# A solution's picture by itself, for a document in another format. #}
{% from "worked.typ" import figure %}
{% include "preamble.typ" without context +%}
#set document(date: none)
#set text(lang: {{ language }}, font: ("New Computer Modern", "Noto Sans CJK SC"))
#show math.equation: set text(font: ("New Computer Modern Math", "Noto Sans CJK SC"))
#set page(width: 16cm, height: auto, margin: 1mm)
{{ figure(plot, language) }}
