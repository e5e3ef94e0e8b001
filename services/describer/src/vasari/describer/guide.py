"""The calls that the gateway makes to guide a visitor."""

from vasari.core.database import Database
from vasari.core.media import MediaStore
from vasari.v1 import guide_pb2 as pb


class Guide:
    descriptor = pb.DESCRIPTOR.services_by_name["GuideService"]

    def start(self, database: Database, media: MediaStore) -> None:
        self._database, self._media = database, media

    def stop(self) -> None:
        pass
