"""How much input is accepted: about three times thirty NBA seasons."""

from hoopbook.errors import DataError

MOST_BYTES = 2_000_000_000
MOST_ROWS = 20_000_000
MOST_PLAYERS = 20_000
# RAPM holds dense matrices with two rows a player: 1.2 GB each at this size.
MOST_PLAYERS_IN_LINEUPS = 6_000


def check_limit(where: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise DataError(
            f"{where}: more than the limit of {limit:,} {things}. Use fewer seasons at a time."
        )
