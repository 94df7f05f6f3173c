"""Turns a jaxpr of whole arrays into the jaxpr that each device of a mesh runs on its shards."""

from jaxtile.frontend.partitioning.partition import Partition, partitioned

__all__ = ["Partition", "partitioned"]
