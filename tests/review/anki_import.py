"""Imports a text file into an Anki collection, and prints its notes. Usage: anki_import.py COLLECTION FILE"""

import json
import sys

from anki.collection import Collection, ImportCsvRequest

collection = Collection(sys.argv[1])
metadata = collection.get_csv_metadata(sys.argv[2], None)
collection.import_csv(ImportCsvRequest(path=sys.argv[2], metadata=metadata))


def describe(note):
    [card] = note.cards()
    deck, sounds = collection.decks.name(card.did), len(card.answer_av_tags())
    return {"id": note.id, "front": note["Front"], "back": note["Back"], "deck": deck, "sounds": sounds}


print(json.dumps([describe(collection.get_note(id)) for id in sorted(collection.find_notes(""))]))
collection.close()
