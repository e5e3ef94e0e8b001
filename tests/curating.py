"""Short forms of the curator's calls."""

import io

from PIL import Image

from vasari.core.context import Call, Role, calling
from vasari.v1 import curation_pb2 as pb
from vasari.v1 import describer_pb2


async def history(api, work="mill"):
    return (await api.curation.GetHistory(pb.GetHistoryRequest(artwork=work))).history


async def states(api, work="mill"):
    return [pb.SheetState.Name(each.state).split("_")[-1].lower() for each in (await history(api, work)).versions]


async def change(api, call, work="mill", **details):
    details.setdefault("base_revision", (await history(api, work)).revision)
    return (await getattr(api.curation, call)(getattr(pb, f"{call}Request")(artwork=work, **details))).history


async def publish(api, name, public=True):
    await api.curation.PublishField(pb.PublishFieldRequest(name=name, public=public))


async def put(api, *records, **options):
    return await api.describer.PutArtworks(describer_pb2.PutArtworksRequest(records=records, **options))


async def put_picture(api, work, colour="red"):
    picture = io.BytesIO()
    Image.new("RGB", (64, 48), colour).save(picture, "PNG")
    await api.describer.PutPicture(describer_pb2.PutPictureRequest(artwork_id=work, picture=picture.getvalue()))


async def as_visitor(api, work="mill"):
    with calling(Call(role=Role.VISITOR)):
        return (await api.describer.GetArtwork(describer_pb2.GetArtworkRequest(artwork=work))).artwork


async def search(api, query):
    page = await api.describer.SearchArtworks(describer_pb2.SearchArtworksRequest(query=query))
    return [work.id for work in page.artworks]


async def finish(api, job):
    while job.state in (pb.JOB_STATE_QUEUED, pb.JOB_STATE_RUNNING):
        job = (await api.curation.WaitJob(pb.WaitJobRequest(id=job.id))).job
    return job


async def draft(api, **options):
    return await finish(api, (await api.curation.StartDrafts(pb.StartDraftsRequest(**options))).job)
