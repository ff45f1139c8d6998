FROM python:3.12-slim

COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY cypher /src/cypher
COPY loader /src/loader
COPY recommender /src/recommender
RUN pip install --no-cache-dir -c /src/constraints.txt /src && useradd --create-home reelgraph

USER reelgraph
ENV REELGRAPH_HOME=/home/reelgraph NUMBA_CACHE_DIR=/home/reelgraph/numba
ENTRYPOINT ["reelgraph"]
CMD ["serve", "--host", "0.0.0.0"]
