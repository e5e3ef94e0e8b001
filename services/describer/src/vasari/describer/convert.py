"""Domain objects as messages."""

from vasari.core.fields import label_of
from vasari.describer.generation import Generation
from vasari.describer.record import Record
from vasari.describer.store.works import Work
from vasari.v1 import artwork_pb2, describer_pb2


def artwork(work: Work, *, private: bool) -> artwork_pb2.Artwork:
    public = work.public_fields
    return artwork_pb2.Artwork(
        id=work.id,
        title=work.title,
        fields=[
            artwork_pb2.Field(name=name, label=label_of(name), value=value, public=name in public)
            for name, value in (public | work.fields if private else public).items()
        ],
        sheet=artwork_pb2.Sheet(version=work.version, text=work.text, credit=work.credit) if work.text else None,
        picture_url=work.picture_url,
        has_picture=bool(work.picture),
    )


def summary(work: Work) -> artwork_pb2.ArtworkSummary:
    fields = work.public_fields
    return artwork_pb2.ArtworkSummary(
        id=work.id, title=work.title, maker=fields.get("maker", ""), date=fields.get("date", "")
    )


def generation(generated: Generation) -> describer_pb2.Generation:
    message = describer_pb2.Generation(
        text=generated.text,
        model=generated.model,
        prompt=generated.prompt,
        saw_picture=generated.saw_picture,
        truncated=generated.truncated,
        dropped=generated.dropped,
    )
    message.create_time.FromDatetime(generated.created)
    return message


def record(message: describer_pb2.Record) -> Record:
    fields = dict(sorted(message.fields.items()))
    return Record(message.id, fields, message.text, message.text_credit, message.picture)
