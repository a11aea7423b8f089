# A PostgreSQL server for trying @spotcheck/postgres on your own machine:
#   docker compose up --wait
# Its URL is postgres://spotcheck:spotcheck@127.0.0.1:5432/spotcheck
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: spotcheck
      POSTGRES_PASSWORD: spotcheck
    ports:
      - 127.0.0.1:5432:5432
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username spotcheck
      interval: 2s
      retries: 30

volumes:
  data:
