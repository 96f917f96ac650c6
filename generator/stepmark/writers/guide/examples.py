"""The concepts' small examples, with their numbers drawn and worked out."""

from random import Random

from stepmark.course.key import Question
from stepmark.exercises.concepts import concepts, running_example
from stepmark.phrases import Language
from stepmark.writers.views.wording import Wording


def concept_examples(language: Language, seed: str) -> dict[str, str]:
    """Markdown by the concept's id. A seed gives the same numbers in each language."""
    running = running_example(Random(seed))
    examples = {}
    for topic, concept in concepts(language).items():
        values = concept.example.values(running, Random(f"{seed} {topic}"))
        about = Question(topic, "concepts", topic, "easy", steps=(), symbols={}, prose={})
        examples[topic] = Wording(about, values, language).fill(concept.example.text)
    return examples
