// A shaft of light in the fog: a cone along +y, of length 1, that fades where it is seen edge on.
varying vec3 place, normal;
varying vec4 uv;

#ifdef VERTEX
uniform mat4 p3d_ModelMatrix, p3d_ViewProjectionMatrix;
attribute vec4 p3d_Vertex;

void main() {
    place = (p3d_ModelMatrix * p3d_Vertex).xyz;
    vec3 spoke = mat3(p3d_ModelMatrix) * vec3(p3d_Vertex.x, 0.0, p3d_Vertex.z);
    normal = normalize(cross(cross(p3d_ModelMatrix[1].xyz, spoke), p3d_ModelMatrix[1].xyz + spoke / max(p3d_Vertex.y, 0.01)));
    uv = vec4(place.xz * 0.05 + place.y * 0.03 + eye.w * 0.025, p3d_Vertex.y, 1.0 - 0.75 * fog_at(place));
    gl_Position = p3d_ViewProjectionMatrix * vec4(place, 1.0);
}

#else
uniform sampler2D p3d_Texture0;
uniform vec4 p3d_ColorScale;

void main() {
    vec3 way = place - eye.xyz;
    float away = length(way), depth = dot(normalize(normal), way) / away, left = 1.0 - uv.z;
    float dust = 0.45 + 1.1 * texture2D(p3d_Texture0, uv.xy).r;
    float strength = depth * depth * left * (0.3 + 0.12 / (0.1 + uv.z)) * dust * uv.w * min(away * 0.25, 1.0);
    gl_FragColor = vec4(p3d_ColorScale.rgb * strength, 0.0);
}
#endif
