from tests.causality.llm.conftest import peer

__all__ = ["peer"]
