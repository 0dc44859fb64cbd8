# The bundle is the same on every platform, so it is built once, natively.
FROM --platform=$BUILDPLATFORM node:22-alpine AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY scripts/build.js scripts/
COPY scripts/spread scripts/spread
COPY src src
RUN node scripts/build.js /bundle

FROM node:22-alpine
COPY --from=build /bundle /sluice
COPY LICENSE /sluice/
USER 65532:65532
# Node would set 32 MiB aside for young objects.
ENTRYPOINT ["node", "--max-semi-space-size=4", "/sluice/sluice.js"]
CMD ["controller"]
